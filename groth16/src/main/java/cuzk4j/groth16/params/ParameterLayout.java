package cuzk4j.groth16.params;

import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.r1cs.Circuit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Where things are in bellperson's {@code .params}: the verifying key, then each query as a big-endian 32-bit count
 * and that many uncompressed points.
 *
 * @param counts by the queries' order
 */
record ParameterLayout(int inputs, List<Long> counts) {
    static ParameterLayout of(Circuit circuit) {
        return new ParameterLayout(
                circuit.inputs(),
                Arrays.stream(Query.values()).map(q -> (long) q.size(circuit)).toList());
    }

    @SuppressWarnings("EnumOrdinal") // The order of the constants is the file's.
    long count(Query query) {
        return counts.get(query.ordinal());
    }

    long countOffset(Query query) {
        long offset = VerifyingKey.bytes(inputs);
        for (Query earlier : Query.values()) {
            if (earlier.compareTo(query) < 0) {
                offset += Integer.BYTES + count(earlier) * earlier.pointBytes();
            }
        }
        return offset;
    }

    /** Where a range of points starts; it must lie inside the query. */
    long offset(Query query, long first, long count) {
        Objects.checkFromIndexSize(first, count, count(query));
        return countOffset(query) + Integer.BYTES + first * query.pointBytes();
    }

    long bytes() {
        return offset(Query.B_G2, count(Query.B_G2), 0);
    }
}
