package cuzk4j.cuda.driver;

/**
 * A card that the driver shows to this process.
 *
 * @param architecture the compute capability without its point, such as 90
 */
public record CudaDevice(int ordinal, String name, int architecture, long totalBytes) {}
