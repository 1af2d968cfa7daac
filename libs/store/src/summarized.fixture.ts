export function summarized(id, modelVersion = 'm1') {
  return {
    post: { source: 'test', id, text: '#地铁#新线今天开通', author: null, url: null, created_at: null },
    prepared: { headline: null, hashtags: ['地铁'], fingerprint: 'same' },
    summary: {
      summary: '新线开通',
      title: '新线开通',
      kind: 'news',
      tone: 'neutral',
      cut: false,
      method: 'lccn',
      pieces: [{ text: '新线开通', copied: false, start: null }],
      keywords: ['新线'],
      score: -0.5,
      modelVersion,
      selector: 'tfidf',
      search: { beam: 10 },
    },
  };
}
