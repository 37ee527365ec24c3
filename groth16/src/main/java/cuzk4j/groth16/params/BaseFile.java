package cuzk4j.groth16.params;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/**
 * Bases in open files. A query's points lie one after another in one file, in bellperson's uncompressed encoding, and
 * any of them may be the point at infinity.
 *
 * <p>Any number of threads may use it. Every failure is a {@link ParameterException} with the path of the file at
 * fault.
 */
public sealed interface BaseFile extends SrsSource, AutoCloseable permits ParameterFile, PreparedFile, StandInFile {
    /** Where a point starts. */
    record Place(Path path, long offset) {}

    /** The file that holds H and L. */
    Path path();

    VerifyingKey verifyingKey();

    KeyForm form();

    @Override
    default KeyFormat format() {
        return form().format();
    }

    Place locate(Query query, long first);

    /** Copies points, in the file's encoding, to the start of a segment. */
    void read(Query query, long first, long count, MemorySegment into);

    /** Fails if a file was deleted, replaced, shortened or written to since it was opened. It reads no contents. */
    void requireUnchanged();

    /** What a back end throws when it finds that a point is not on the curve. */
    default ParameterException damagedAt(Query query, long index) {
        Place place = locate(query, index);
        return ParameterException.in(
                place.path(),
                "is damaged: point " + index + " of " + query.label() + ", at byte " + place.offset()
                        + ", is not on the curve");
    }

    @Override
    void close();
}
