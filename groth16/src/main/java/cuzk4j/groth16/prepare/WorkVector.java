package cuzk4j.groth16.prepare;

import cuzk4j.groth16.params.ParameterChannel;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A vector of points on the disk. Some bits of a point's index choose its file, such that each unit of the step that
 * reads the vector has a file of its own. The vector then shrinks while that step's result grows.
 */
final class WorkVector implements Points.Source, Points.Target, AutoCloseable {
    private final Path stem;
    private final int size;
    private final int logRun;
    private final int logFiles;
    private final Map<Integer, ParameterChannel> open = new ConcurrentHashMap<>();

    /**
     * Runs of 2^logRun points are dealt out to 2^logFiles files in turn.
     *
     * @param size the points from here on are not kept, and are read as infinity
     */
    WorkVector(Path stem, int size, int logRun, int logFiles) {
        this.stem = stem;
        this.size = size;
        this.logRun = logRun;
        this.logFiles = logFiles;
    }

    @Override
    public void read(int first, MemorySegment points) {
        MemorySegment kept = Points.below(size, first, points);
        points.asSlice(kept.byteSize()).fill((byte) 0);
        forEachRun(first, kept, ParameterChannel::read);
    }

    @Override
    public void write(int first, MemorySegment points) {
        forEachRun(first, Points.below(size, first, points), ParameterChannel::write);
    }

    @Override
    public void sync() {
        open.values().forEach(ParameterChannel::sync);
    }

    @Override
    public void release(int file) {
        ParameterChannel channel = open.remove(file);
        if (channel != null) {
            channel.close();
        }
        WorkFolder.delete(path(file));
    }

    @Override
    public void close() {
        open.values().forEach(ParameterChannel::close);
    }

    @FunctionalInterface
    private interface Transfer {
        void run(ParameterChannel file, long position, MemorySegment bytes);
    }

    private void forEachRun(int first, MemorySegment points, Transfer transfer) {
        for (int done = 0; done < Points.count(points); ) {
            int run = (first + done) >> logRun;
            int within = (first + done) - (run << logRun);
            int count = Math.min(Points.count(points) - done, (1 << logRun) - within);
            ParameterChannel file = open.computeIfAbsent(
                    run & ((1 << logFiles) - 1), number -> ParameterChannel.openForWriting(path(number)));
            transfer.run(file, Points.bytes((run >> logFiles << logRun) + within), Points.slice(points, done, count));
            done += count;
        }
    }

    private Path path(int file) {
        return stem.resolveSibling(stem.getFileName() + "." + file);
    }
}
