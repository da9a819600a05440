/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local file system for history. Hadoop's usual one doubles the files and moves a damaged one
 * out of sight, and without native libraries it starts a process for each file that it creates.
 */
public class LocalDisk extends RawLocalFileSystem {
  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    Files.setPosixFilePermissions(pathToFile(path).toPath(),
        PosixFilePermissions.fromString(permission.toString()));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    try {
      return super.getFileStatus(path);
    } catch (FileNotFoundException e) {
      throw unlessForbidden(path, e);
    }
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    try {
      return super.listStatus(folder);
    } catch (FileNotFoundException e) {
      throw unlessForbidden(folder, e);
    }
  }

  @Override
  public boolean exists(Path path) throws IOException {
    try {
      return getFileStatus(path) != null;
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  /** Its superclass falls back on a copy, which can leave half a file under the final name. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    Files.move(pathToFile(from).toPath(), pathToFile(to).toPath(), StandardCopyOption.ATOMIC_MOVE);
    return true;
  }

  /** Its superclass takes a path that we may not look at for one that is not there. */
  private IOException unlessForbidden(Path path, FileNotFoundException notFound) {
    try {
      Files.size(pathToFile(path).toPath());
      return notFound;
    } catch (IOException e) {
      return e instanceof AccessDeniedException ? e : notFound;
    }
  }
}
