package cuzk4j.cuda.driver;

import cuzk4j.groth16.backend.CardId;

/**
 * A card that can run the kernels.
 *
 * @param architecture the compute capability without its point, such as 90
 */
public record CudaDevice(CardId id, String name, int architecture, long totalBytes) {
    public int ordinal() {
        return id.ordinal();
    }
}
