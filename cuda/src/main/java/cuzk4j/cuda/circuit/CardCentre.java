package cuzk4j.cuda.circuit;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.List;

/** A prepared key's centre on the card. {@code descriptor} is the kernels' {@code Centre}. */
record CardCentre(Circuit circuit, Centre centre, Region descriptor, Region shifts, Region indexes, Region dictionary) {
    static CardCentre layOut(Circuit circuit, Centre centre, BumpAllocator room) {
        long rows = centre.tables().stream().mapToLong(table -> table.length).sum();
        return new CardCentre(
                circuit,
                centre,
                room.take(3L * Long.BYTES),
                room.take((long) Integer.BYTES * circuit.instances().size()),
                room.take(Character.BYTES * rows),
                room.take(2L * Fr.BYTES * centre.dictionary().size()));
    }

    void write(Stream stream) {
        CharBuffer joined = CharBuffer.allocate(Math.toIntExact(indexes.bytes() / Character.BYTES));
        int[] starts = new int[centre.tables().size()];
        for (int table = 0; table < starts.length; table++) {
            starts[table] = joined.position();
            joined.put(centre.tables().get(table));
        }
        int[] byInstance = new int[circuit.instances().size()];
        Arrays.setAll(
                byInstance,
                i -> starts[centre.tableOf(i)] - circuit.instances().get(i).firstRow());
        List<Fr> offsets = centre.dictionary().stream()
                .flatMap(offset -> List.of(offset.alpha(), offset.beta()).stream())
                .toList();
        stream.write(MemorySegment.ofArray(byInstance), shifts);
        stream.write(MemorySegment.ofArray(joined.array()), indexes);
        stream.write(offsets, dictionary);
        long[] pointers = {shifts.address(), indexes.address(), dictionary.address()};
        stream.write(MemorySegment.ofArray(pointers), descriptor);
    }
}
