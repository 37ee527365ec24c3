package cuzk4j.cuda.driver;

/**
 * A loaded kernel.
 *
 * @param blocksEach how many blocks one multiprocessor runs at once
 */
public record Kernel(KernelDeclaration declaration, long handle, int blocksEach) {
    /** In each block. */
    public int threads() {
        return declaration.threads();
    }
}
