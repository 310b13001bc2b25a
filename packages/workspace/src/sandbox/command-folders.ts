/** The folders on this machine that one command works with. */
export interface CommandFolders {
  /** The workspace's files. */
  root: string;
  /** The command's own home folder, which starts with whatever setup left in its home folder. */
  home: string;
  /** Where the files were uploaded from, as the uploading client stated it. It may be on another machine. */
  origin?: string;
}
