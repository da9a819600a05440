/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.junit.rules.ExternalResource;
import yarn.usage.cluster.Await;

/**
 * Rewrites our classes so that they can throw an Error at each call that leaves them, and on entry
 * to each method of the books. It spares our own threads, and notes what no guard has caught.
 */
public final class Faults extends ExternalResource implements ClassFileTransformer {
  private static final Pattern OURS = Pattern.compile(
      "org/apache/hadoop/yarn/server/resourcemanager/usage/"
          + "(((beans|ledger|consumption)/)?[\\w$]+|webapp/MetricsEndpoint)");
  private static final Pattern BOOKS = Pattern.compile(".*/(ledger|consumption)/.*");
  /** Plain accessors, and calls that stock makes at the same place on the same objects. */
  private static final Pattern CANNOT_FAIL = Pattern.compile(String.join("|",
      ".*\\.(<init>|getUsage|[gs]etUsageHooks|getAppSchedulingInfo)",
      "java/lang/Object\\.getClass", "java/util/Objects\\.requireNonNull", ".*/HookGuard\\..*",
      ".*/AtomicLongArray\\..*", "java/lang/(Math\\..*|String\\.isEmpty)",
      ".*/records/Resource(Information)?\\..*",
      ".*/RMContainer\\w*Event\\.get(Type|RemoteContainerStatus|ContainerReport)",
      ".*/NMContainerStatus\\.getContainerState"));
  /** Methods whose names end so do only what stock does to make a bean. */
  private static final String STOCKS_STEPS = "AsStockDoes";
  private static final String SELF = Type.getInternalName(Faults.class);
  private static final Set<Throwable> UNCAUGHT = ConcurrentHashMap.newKeySet();
  private static final AtomicLong THROWN = new AtomicLong();
  private static volatile BooleanSupplier fails;

  /** From now on a point throws whenever that says so; with null, never. */
  public void injectWhen(BooleanSupplier condition) {
    fails = condition;
  }

  public long thrown() {
    return THROWN.get();
  }

  /** Waits for any that is on its way to a guard. */
  public void assertAllWereCaught() throws Exception {
    try {
      Await.until("the guards", Duration.ofSeconds(3), UNCAUGHT::isEmpty);
    } catch (TimeoutException timeout) {
      throw new AssertionError("no guard caught this", UNCAUGHT.iterator().next());
    } finally {
      UNCAUGHT.clear();
    }
  }

  /** Called by the rewritten classes. */
  public static void point() {
    BooleanSupplier condition = fails;
    if (condition != null && condition.getAsBoolean()) {
      Error fault = new NoSuchMethodError("injected");
      // A class that fails to initialise stays broken for the tests that follow.
      if (!Thread.currentThread().getName().startsWith("Queue ")
          && !List.of(fault.getStackTrace()).toString().contains("<clinit>")) {
        THROWN.incrementAndGet();
        UNCAUGHT.add(fault);
        throw fault;
      }
    }
  }

  /** Called by the rewritten guard. */
  public static void caught(Throwable fault) {
    UNCAUGHT.remove(fault);
  }

  @Override
  protected void before() throws UnmodifiableClassException {
    ByteBuddyAgent.install().addTransformer(this, true);
    reload();
  }

  @Override
  protected void after() {
    fails = null;
    ByteBuddyAgent.install().removeTransformer(this);
    try {
      reload();
    } catch (UnmodifiableClassException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain,
      byte[] bytes) {
    if (!isRewritten(name, domain)) {
      return null;
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(int access, String method, String descriptor,
          String signature, String[] exceptions) {
        MethodVisitor out = super.visitMethod(access, method, descriptor, signature, exceptions);
        if (name.endsWith("/HookGuard")) {
          return method.equals("count") ? reportingCatch(out) : out;
        }
        boolean isOfTheBooks = BOOKS.matcher(name).matches()
            && (access & Opcodes.ACC_STATIC) == 0 && !method.equals("<init>");
        return method.endsWith(STOCKS_STEPS) ? out : withPoints(out, isOfTheBooks);
      }
    }, 0);
    return writer.toByteArray();
  }

  private static MethodVisitor reportingCatch(MethodVisitor out) {
    return new MethodVisitor(Opcodes.ASM9, out) {
      @Override
      public void visitCode() {
        out.visitCode();
        out.visitVarInsn(Opcodes.ALOAD, 1);
        out.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "caught", "(Ljava/lang/Throwable;)V",
            false);
      }
    };
  }

  private static MethodVisitor withPoints(MethodVisitor out, boolean failsOnEntry) {
    return new MethodVisitor(Opcodes.ASM9, out) {
      @Override
      public void visitCode() {
        out.visitCode();
        if (failsOnEntry) {
          out.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "point", "()V", false);
        }
      }

      @Override
      public void visitMethodInsn(int opcode, String owner, String method, String descriptor,
          boolean isInterface) {
        if (!OURS.matcher(owner).matches()
            && !CANNOT_FAIL.matcher(owner + "." + method).matches()) {
          out.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "point", "()V", false);
        }
        out.visitMethodInsn(opcode, owner, method, descriptor, isInterface);
      }
    };
  }

  private static boolean isRewritten(String name, ProtectionDomain domain) {
    return name != null && (OURS.matcher(name).matches() || name.endsWith("/usage/HookGuard"))
        && !name.contains("$$")
        && !Faults.class.getProtectionDomain().getCodeSource().equals(domain.getCodeSource());
  }

  private static void reload() throws UnmodifiableClassException {
    Instrumentation jvm = ByteBuddyAgent.install();
    jvm.retransformClasses(Stream.<Class<?>>of(jvm.getAllLoadedClasses())
        .filter(type -> type.getClassLoader() == Faults.class.getClassLoader()
            && isRewritten(Type.getInternalName(type), type.getProtectionDomain()))
        .toArray(Class<?>[]::new));
  }
}
