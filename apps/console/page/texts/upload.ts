export const UPLOAD_TEXTS = {
  importTab: ['导入', 'Import'],
  importTitle: ['导入文件', 'Import a file'],
} as const;
