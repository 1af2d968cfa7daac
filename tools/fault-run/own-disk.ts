/**
 * The start of a command that sees a disk of its own at a folder: a tmpfs in a user namespace, for which Linux
 * asks no privileges. The command keeps its process id.
 */
export function onOwnDisk(folder: string, mountOptions: string): string[] {
  const script = 'mkdir -p "$1" && mount -t tmpfs -o "$2" tmpfs "$1" && shift 2 && exec "$@"';
  return ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, 'sh', folder, mountOptions];
}
