/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.history;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.net.ConnectException;
import java.net.URI;
import java.util.concurrent.Callable;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** A file system that fails as Hadoop's do. Its faults are static: each store makes its own. */
public final class Faulty extends LocalDisk {
  private static volatile Callable<?> onWrite;
  private static volatile Callable<?> onOpen;
  private static volatile Path badSector;
  private static volatile boolean refusesDeletes;
  private static volatile boolean down;

  public static void install(Configuration conf) {
    conf.setClass("fs.faulty.impl", Faulty.class, FileSystem.class);
  }

  public static void mend() {
    onWrite = null;
    onOpen = null;
    badSector = null;
    refusesDeletes = false;
    down = false;
  }

  public static void onOpen(Callable<?> fault) {
    onOpen = fault;
  }

  static void onWrite(Callable<?> fault) {
    onWrite = fault;
  }

  static void breakFile(Path file) {
    badSector = file;
  }

  static void refuseDeletes() {
    refusesDeletes = true;
  }

  static void setDown(boolean isDown) {
    down = isDown;
  }

  /** Its constructor is not public. */
  static FSError error(String message) {
    try {
      Constructor<FSError> constructor = FSError.class.getDeclaredConstructor(Throwable.class);
      constructor.setAccessible(true);
      return constructor.newInstance(new IOException(message));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  private static void call(Callable<?> fault) throws IOException {
    if (down) {
      throw new ConnectException("Connection refused");
    }
    try {
      if (fault != null) {
        fault.call();
      }
    } catch (Exception e) {
      throw e instanceof IOException failure ? failure : new IOException(e);
    }
  }

  @Override
  public URI getUri() {
    return URI.create("faulty:///");
  }

  @Override
  protected OutputStream createOutputStreamWithMode(Path path, boolean append,
      FsPermission permission) throws IOException {
    return new FilterOutputStream(super.createOutputStreamWithMode(path, append, permission)) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        call(onWrite);
        out.write(bytes, offset, length);
      }
    };
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    call(onOpen);
    if (path.equals(badSector)) {
      throw error("Input/output error");
    }
    return super.open(path, bufferSize);
  }

  @Override
  public boolean exists(Path path) throws IOException {
    call(null);
    return super.exists(path);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    call(null);
    return !refusesDeletes && super.delete(path, recursive);
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    call(null);
    return super.listStatus(folder);
  }
}
