/** The folders on this machine that one command works with. */
export interface CommandFolders {
  /** The workspace's files. */
  root: string;
  /** The command's own home folder, which starts with whatever setup left in its home folder. */
  home: string;
  /** Where the files were uploaded from, as the uploading client stated it. It may be on another machine. */
  origin?: string;
  /**
   * Folders that the command gets in place of `root` and `home`. Other commands may be running in them, and could
   * turn any path there into a link between a check and its use. So the service looks only at the originals.
   */
  copy?: { root: string; home: string };
  /** More folders of this machine that the command may read, each at its own path. */
  shown?: string[];
}
