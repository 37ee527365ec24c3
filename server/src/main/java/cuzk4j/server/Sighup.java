package cuzk4j.server;

import cuzk4j.math.ffi.Libc;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/** SIGHUP, which the JVM would take for a stop. The compiler refuses the only API for signals unless it is reflected. */
public final class Sighup {
    private static final int SIGHUP = 1;
    private static final int SIG_DFL = 0;

    private Sighup() {}

    /** Runs the action for each signal, on a new thread. */
    public static void handle(Runnable action) throws IOException {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.lookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    handlerType, MethodHandles.dropArguments(run, 0, signalType));
            Object signal = signalType.getConstructor(String.class).newInstance("HUP");
            Method install = signalType.getMethod("handle", signalType, handlerType);
            // The JVM installs nothing for a signal that it inherited as ignored, as under nohup.
            if (handlerType.getField("SIG_IGN").get(null).equals(install.invoke(null, signal, handler))) {
                Libc.callInt("signal", SIGHUP, SIG_DFL);
                install.invoke(null, signal, handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new IOException("cannot handle SIGHUP; do not give the JVM -Xrs", e);
        }
    }
}
