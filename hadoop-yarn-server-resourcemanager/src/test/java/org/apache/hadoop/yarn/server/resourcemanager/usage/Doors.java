/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;

/** Finds every way from Hadoop's code into ours, in the classes that the patches change. */
final class Doors {
  private static final String OURS = "/resourcemanager/usage/";

  private Doors() {
  }

  /** Without those that serve a web request, on its own thread. */
  static List<Executable> all() throws IOException, URISyntaxException, ClassNotFoundException {
    Set<Executable> doors = new HashSet<>();
    for (List<String> call : callsOfPatches()) {
      Class<?> owner = Class.forName(Type.getObjectType(call.get(0)).getClassName());
      Stream.of(owner.getDeclaredConstructors())
          .filter(one -> call.get(1).equals("<init>" + Type.getConstructorDescriptor(one)))
          .forEach(doors::add);
      Stream.of(owner.getMethods())
          .filter(one -> call.get(1).equals(one.getName() + Type.getMethodDescriptor(one)))
          .forEach(doors::add);
    }
    // What QueueMetrics inherits needs no patch to be called, and neither does a listener.
    for (Class<?> type = QueueMetrics.class.getSuperclass(); type != Object.class;
        type = type.getSuperclass()) {
      Stream.of(type.getDeclaredMethods())
          .filter(method -> !Modifier.isAbstract(method.getModifiers())
              && (method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
          .forEach(doors::add);
    }
    Stream.of(ContainerHooks.class, AttemptListener.class, StateTimer.class)
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(method -> method.getName().endsWith("Transition") && !method.isBridge())
        .forEach(doors::add);
    return doors.stream().sorted(Comparator.comparing(Executable::toString)).toList();
  }

  /** Each is an owner, and a name with its descriptor. */
  private static Set<List<String>> callsOfPatches() throws IOException, URISyntaxException {
    Set<List<String>> calls = new HashSet<>();
    ClassVisitor finder = new ClassVisitor(Opcodes.ASM9) {
      @Override
      public MethodVisitor visitMethod(int access, String name, String descriptor,
          String signature, String[] exceptions) {
        return new MethodVisitor(Opcodes.ASM9) {
          @Override
          public void visitMethodInsn(int opcode, String owner, String method, String type,
              boolean isInterface) {
            if (owner.contains(OURS) && !owner.endsWith("/UsageWebServices")
                && !type.contains("/HttpServletRequest;")) {
              calls.add(List.of(owner, method + type));
            }
          }
        };
      }
    };
    Path root =
        Path.of(UsageHooks.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(one -> one.toString().endsWith(".class")
          && !root.relativize(one).toString().contains("/usage/")).toList()) {
        new ClassReader(Files.readAllBytes(file)).accept(finder, 0);
      }
    }
    return calls;
  }
}
