import { webAddressOf } from '#contracts';

// With these, one story always fits the smallest message, which is 企业微信's.
const MAX_CHARACTERS = 120;
const MAX_LINK_LENGTH = 800;

/** What chat and mail programs turn into a mention or a link by themselves: @, a scheme, a host name. */
const LINKABLE =
  /@|:(?=\/\/)|(?<=\/)\/|(?<=\b(?:mailto|tel|sms|xmpp)):|(?<=[\p{L}\d])\.(?=[a-z]{2}|\p{sc=Han})|(?<=www)\.|(?<=\d\.\d{1,3})\.(?=\d{1,3}\.\d)/giu;

export const widened = (mark: string): string => String.fromCharCode(mark.charCodeAt(0) + 0xfee0);

/** A stranger's words as one short line, in which no program finds a link or a mention. */
export function inert(text: string): string {
  const characters = [
    ...text
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .replace(/[\p{Bidi_Control}\p{Noncharacter_Code_Point}\p{Cs}]/gu, '')
      .trim(),
  ];
  const ending = characters.length > MAX_CHARACTERS ? '…' : '';
  return characters.slice(0, MAX_CHARACTERS).join('').replace(LINKABLE, widened) + ending;
}

/** For markup that has no way to escape, as the chat services' has none: the marks become their Chinese twins. */
export const fullWidth = (text: string): string =>
  text.replace(/[<>[\]*`~#|\\&]|(?<![a-z\d])_|_(?![a-z\d])/gi, widened);

/** At the start of a line, these marks would make a list or a heading too. */
export const BLOCK_MARK = /^[-+=]|(?<=^\d+)[.)]/;

export const escapeHtml = (text: string): string =>
  text.replace(
    /[&<>"]/g,
    (mark) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' })[mark] as string,
  );

export const escapeMarkdown = (text: string): string =>
  text.replace(/[\\`*[\]()#!|~$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&').replace(/[&<>]/g, escapeHtml);

/** An http(s) address with no character that could end a link, in any markup. */
export function linkOf(address: string | null): string | null {
  if (!webAddressOf(address)) return null;
  const { origin, host, pathname, search, hash } = new URL(address as string);
  const rest = (pathname + search + hash).replace(
    /[()[\]<>"'`*\\|@ ]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const link = origin + rest;
  return /^[\w.:[\]-]+$/.test(host) && link.length <= MAX_LINK_LENGTH ? link : null;
}
