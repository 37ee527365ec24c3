package cuzk4j.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.fetch.LoopbackGateway.Call;
import cuzk4j.fetch.LoopbackGateway.Manner;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gateways that misbehave. */
class DownloadTest extends FetchFixture {
    private static final byte[] OTHER = random(2, CONTENT.length);

    static Stream<Named<Manner>> uselessAnswers() {
        return Stream.of(
                Named.of("an error page", call -> call.page("text/html", true)),
                Named.of("an error page of no stated length", call -> call.page("text/html", false)),
                Named.of("the same, as plain bytes", call -> call.page("application/octet-stream", false)),
                Named.of("a range from elsewhere", call -> call.range(call.from() + 1, OTHER, PIECE)),
                Named.of("a range of a longer file", call -> call.range(call.from(), new byte[20 * PIECE], PIECE)),
                Named.of("no Content-Range", call -> call.status(206)),
                Named.of(
                        "a compressed range",
                        call -> call.header("Content-Encoding", "br").range(call.from(), OTHER, PIECE)),
                Named.of("other bytes", call -> call.range(call.from(), OTHER, PIECE)),
                Named.of("a beginning only", call -> call.whole(PIECE / 2)),
                Named.of(
                        "a redirect to itself",
                        call -> call.header("Location", CID).status(302)),
                Named.of("404", call -> call.status(404)),
                Named.of("416", call -> call.status(416)),
                Named.of("429", call -> call.status(429)),
                Named.of("503", call -> call.status(503)));
    }

    @ParameterizedTest
    @MethodSource("uselessAnswers")
    @Tag("slow")
    void noAnswerCostsAByteOfAnEarlierRun(Manner manner) throws Exception {
        leavePart(first(60_001));
        LoopbackGateway bad = gateway(manner);
        assertFails(bad.url().toString(), bad);
        assertThat(part()).hasBinaryContent(first(60_001));
        assertThat(ours.toFile().list()).hasSize(1);

        LoopbackGateway good = honest();
        assertFetched(good);
        assertThat(good.calls).allMatch(call -> call.from() >= 60_001);
    }

    @ParameterizedTest
    @MethodSource("uselessAnswers")
    void noAnswerLeavesAnythingInAnEmptyDirectory(Manner manner) throws Exception {
        LoopbackGateway bad = gateway(manner);
        assertFails(bad.url().toString(), bad);
        assertThat(ours).isEmptyDirectory();
    }

    @ParameterizedTest
    @MethodSource("uselessAnswers")
    void anotherGatewayStepsIn(Manner manner) throws Exception {
        assertFetched(gateway(manner), honest());
    }

    @Test
    void allConnectionsWorkAtOnce() throws Exception {
        CountDownLatch open = new CountDownLatch(pace.connections());
        pace = new FetchPace(pace.connections(), PIECE, Duration.ofHours(1), pace.timeout());
        LoopbackGateway gateway = gateway(call -> {
            open.countDown();
            open.await();
            call.honestly();
        });
        assertFetched(gateway);
        assertThat(gateway.calls).hasSize(10);
    }

    @Test
    void aGatewayThatStallsHoldsNobodyUp() throws Exception {
        assertFetched(gateway(DownloadTest::stall), honest());
    }

    @Test
    void aLoneConnectionThatGoesSilentIsMadeAgain() throws Exception {
        pace = new FetchPace(1, CONTENT.length, pace.pause(), Duration.ofMillis(500));
        AtomicBoolean stalled = new AtomicBoolean();
        assertFetched(gateway(call -> {
            if (!stalled.getAndSet(true)) {
                stall(call);
            }
            call.honestly();
        }));
        assertThat(printed.toString()).contains("went silent");
    }

    @Test
    void goesOnThroughManyBrokenConnections() throws Exception {
        assertFetched(gateway(call -> call.range(call.from(), CONTENT, 1500)));
    }

    @Test
    void keepsWhatCameBeforeAGatewayDied() throws Exception {
        assertFails("again to resume", gateway(call -> {
            if (call.from() < 35_000) {
                call.range(call.from(), CONTENT, 35_000 - call.from());
            } else {
                call.status(503);
            }
        }));
        assertThat(part()).hasBinaryContent(first(35_000));
    }

    @Test
    @Tag("slow")
    void waitsAsLongAsABusyGatewayAsks() throws Exception {
        pace = new FetchPace(1, CONTENT.length, pace.pause(), pace.timeout());
        AtomicLong reopens = new AtomicLong();
        assertFetched(gateway(call -> {
            reopens.compareAndSet(0, System.nanoTime() + 900_000_000);
            if (System.nanoTime() - reopens.get() < 0) {
                call.header("Retry-After", "1").status(429);
            } else {
                call.honestly();
            }
        }));
    }

    @Test
    void aGatewayThatIgnoresRangesCompletesThePart() throws Exception {
        leavePart(first(12_345));
        AtomicInteger answers = new AtomicInteger();
        assertFetched(gateway(call -> call.whole(answers.incrementAndGet() * 3 * PIECE)));
    }

    @Test
    void oneIgnoredRangeDoesNotMeanReadingFromTheStart() throws Exception {
        pace = new FetchPace(1, PIECE, pace.pause(), pace.timeout());
        leavePart(first(5 * PIECE));
        AtomicInteger answers = new AtomicInteger();
        LoopbackGateway gateway = gateway(call -> {
            if (answers.incrementAndGet() == 2) {
                call.whole(CONTENT.length);
            } else {
                call.honestly();
            }
        });
        assertFetched(gateway);
        assertThat(gateway.calls).allMatch(call -> call.from() >= 5 * PIECE);
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 302, 303, 307, 308})
    void followsRedirects(int status) throws Exception {
        String location = honest().url() + CID;
        assertFetched(gateway(call -> call.header("Location", location).status(status)));
    }

    @Test
    void aPartThatIsWholeNeedsNoGateway() throws Exception {
        leavePart(CONTENT);
        assertFetched(gateway(call -> call.status(404)));
    }

    @ParameterizedTest
    @ValueSource(ints = {500, 10 * PIECE, 11 * PIECE})
    void aDamagedPartIsReplacedInOneRun(int length) throws Exception {
        leavePart(new byte[length]);
        assertFetched(honest());
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 404})
    void aGatewayThatDeliversIsNotGivenUpForARefusal(int status) throws Exception {
        Set<Integer> refused = ConcurrentHashMap.newKeySet();
        assertFetched(gateway(call -> {
            if (call.from() >= 8 * PIECE && refused.add(call.from())) {
                call.status(status);
            } else {
                call.honestly();
            }
        }));
        assertThat(refused).isNotEmpty();
    }

    @Test
    void aSecondCopyIsResumedToo() throws Exception {
        leavePart(new byte[500]);
        Files.write(ours.resolve(NAME + ".again.part"), first(7 * PIECE));
        LoopbackGateway gateway = honest();
        assertFetched(gateway);
        assertThat(gateway.calls).allMatch(call -> call.from() >= 7 * PIECE);
    }

    @Test
    void aWrongDigestLeavesTheOldFileAlone() throws Exception {
        Files.writeString(ours.resolve(NAME), "old");
        assertFails("published digest", gateway(OTHER, null, Call::honestly));
        assertThat(ours.resolve(NAME)).hasContent("old");
    }

    @Test
    void theRecordOfACeremonyMayFollowTheLastPoint() throws Exception {
        files = List.of(published(NAME, CONTENT, CONTENT.length - 612));
        assertFetched(honest());
    }

    private static void stall(Call call) throws Exception {
        call.range(call.from(), CONTENT, Math.min(100, call.to() - call.from() - 1));
        new CountDownLatch(1).await();
    }
}
