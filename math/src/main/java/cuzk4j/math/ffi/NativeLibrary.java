package cuzk4j.math.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A C library whose functions take only integers and pointers. The 64-bit Linux calling conventions pass all of those
 * alike, so one kind of handle serves every function.
 */
public final class NativeLibrary {
    private final SymbolLookup symbols;
    private final Map<String, MethodHandle> handles = new ConcurrentHashMap<>();

    public NativeLibrary(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** Throws {@link IllegalArgumentException} if the loader cannot find or load it. */
    public static NativeLibrary open(String name) {
        return new NativeLibrary(SymbolLookup.libraryLookup(name, Arena.global()));
    }

    public boolean has(String function) {
        return symbols.find(function).isPresent();
    }

    /** The caller narrows the result if the function returns an {@code int}. */
    public long call(String function, long... arguments) {
        MethodHandle handle = handles.computeIfAbsent(function, name -> bind(name, arguments.length));
        try {
            return (long) handle.invokeExact(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot call " + function, e);
        }
    }

    /** The C string at an address. */
    public static String string(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    private MethodHandle bind(String function, int arity) {
        MemoryLayout[] parameters = new MemoryLayout[arity];
        Arrays.fill(parameters, JAVA_LONG);
        return Linker.nativeLinker()
                .downcallHandle(symbols.findOrThrow(function), FunctionDescriptor.of(JAVA_LONG, parameters))
                .asSpreader(long[].class, arity);
    }
}
