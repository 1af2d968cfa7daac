export { modelSettings } from '#summarize/settings';
