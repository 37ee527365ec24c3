package cuzk4j.cuda.driver;

/**
 * A loaded kernel.
 *
 * @param threads in each block, as its source declares
 * @param blocksEach how many blocks one multiprocessor runs at once
 */
public record Kernel(long handle, int threads, int blocksEach) {}
