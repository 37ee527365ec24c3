package cuzk4j.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cli.doctor.CardChecks.Tested;
import cuzk4j.cli.doctor.PlanChecks.Placed;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.timing.PassTime;
import cuzk4j.groth16.timing.SectorTime;
import cuzk4j.server.config.Config;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sectors a day. The CPU takes the card's part, and the smallest circuit that of sealing. */
class SpeedTest {
    private static final CircuitId SMALL = CircuitId.parse("wpost-2k");
    private static final long GIB = 1L << 30;

    private final StringWriter out = new StringWriter();
    private final Findings findings = new Findings(new PrintWriter(out, true));
    private final Config config = Config.defaults(Map.of("memory.total_budget", "16GiB"));

    @Test
    @Tag("slow")
    void oneOfTwoEqualCardsIsTimedWithNoParameterFile() {
        CardSpec cpu = new CardSpec(CardId.numbered(0), CpuBackend::new, Set.of(ProofKind.values()));
        time(card("card 0", cpu, 24), card("card 1", cpu, 24));
        assertThat(out.toString())
                .containsPattern("ok +wpost-2k +card 0: [\\d,]+ sectors a day .* 100% filled, with a prepared key")
                .contains("the card is the limit", "it is not timed, since it is like card 0")
                .doesNotContain("other programs");
        assertThat(findings.faults()).isZero();
    }

    @Test
    void aCardThatOthersFillMeanwhileIsNoFault() {
        CardSpec full = new CardSpec(
                CardId.numbered(0),
                _ -> {
                    throw new InsufficientMemoryException("The card is full");
                },
                Set.of(ProofKind.values()));
        time(card("card 0", full, 10));
        assertThat(out.toString()).contains("other programs hold 14.0 GiB", "cannot be timed now: The card is full");
        assertThat(findings.faults()).isZero();
    }

    /** The card alone takes 6 s, and has 1 s to fetch the 32 GiB that it does not hold. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "32 | 0  | 64 |    | 14,400 sectors a day | the card is the limit: nothing is read from the disk",
                "0  | 32 | 64 | 32 | 14,400 sectors a day | the card is the limit: the disk reads 32.0 GiB for each",
                "0  | 32 | 64 |    | 14,400 sectors a day | if the disk can read 32.0 GiB for each sector in time",
                "0  | 32 | 64 | 1  | 2,335 sectors a day  | the disk is the limit: .* 1.00 GiB/s.* up to 14,400",
                "32 | 0  | 8  |    | 9,600 sectors a day  | the card's bus is the limit, at 8.00 GiB/s.* up to 14,400"
            })
    void theLimitIsNamed(long host, long file, long bus, @Nullable Long disk, String figure, String limit) {
        Footprint placement = new Footprint(12 * GIB, host * GIB, file * GIB);
        SectorTime time = new SectorTime(new PassTime(0.5, 0.3), new PassTime(1, 1), 10, placement, 12 * GIB, 1);
        SpeedText text = new SpeedText(
                true,
                (double) (bus * GIB),
                disk == null ? OptionalDouble.empty() : OptionalDouble.of((double) (disk * GIB)));
        assertThat(text.figure(time, 100)).startsWith(figure);
        assertThat(text.limit(time)).containsPattern(limit);
    }

    @Test
    @Tag("slow")
    void aDiskWithNoFileYetIsTimedAndLeftAsItWas(@TempDir Path directory) {
        ParameterStore store = ParameterStore.official(List.of(directory.resolve("not/yet/made")));
        assertThat(new DiskChecks(config.engine(), 1, findings)
                        .speedFor(SMALL, store)
                        .orElseThrow())
                .isPositive();
        assertThat(directory).isEmptyDirectory();
    }

    private Tested card(String subject, CardSpec spec, long freeGib) {
        return new Tested(
                spec,
                "a model",
                new CardForecast(subject, freeGib * GIB, 24 * GIB, 1, config, findings),
                Stream.of(SMALL, CircuitId.parse("porep-2k"))
                        .map(id -> new Placed(id, new Footprint(0, 0), 0))
                        .toList());
    }

    private void time(Tested... cards) {
        new SpeedChecks(
                        List.of(SMALL),
                        config.engine(),
                        _ -> OptionalDouble.empty(),
                        findings,
                        new PrintWriter(Writer.nullWriter()))
                .run(List.of(cards));
    }
}
