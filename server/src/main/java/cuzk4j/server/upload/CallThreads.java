package cuzk4j.server.upload;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Pools of platform threads. Virtual threads are not pre-empted, so hashing ten PoReps would starve a WinningPoSt. */
public final class CallThreads {
    private CallThreads() {}

    /** Once it is shut down it drops new tasks, whose calls have been cut by then. */
    public static ExecutorService pool(String name, int threads) {
        return new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("grpc-call-" + name, true),
                new ThreadPoolExecutor.DiscardPolicy());
    }
}
