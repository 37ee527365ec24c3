package cuzk4j.cli.steer;

import cuzk.control.v1.ListJobsRequest;
import cuzk4j.command.options.Converters;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Picks jobs by what they prove. */
final class SectorOptions {
    @Option(
            names = {"--miner", "--miner-id"},
            paramLabel = "MINER",
            converter = Converters.Miner.class,
            description = "The jobs of this miner, such as f01234.")
    @Nullable
    Long miner;

    @Option(
            names = {"--sector", "--sector-num"},
            paramLabel = "N",
            converter = Converters.Sector.class,
            description = "The jobs of this sector.")
    @Nullable
    Long sector;

    ListJobsRequest.Builder toRequest() {
        ListJobsRequest.Builder request = ListJobsRequest.newBuilder();
        Optional.ofNullable(miner).ifPresent(request::setMinerId);
        Optional.ofNullable(sector).ifPresent(request::setSectorNumber);
        return request;
    }
}
