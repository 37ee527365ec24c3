package cuzk4j.bridges.lotus;

import cuzk4j.support.IoText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the miner as {@code lotus-worker} does: in a variable, or else in the files of the miner's folder. */
interface MinerFinder {
    /** The files are read each time, since the miner writes {@code api} when it starts and deletes it when it stops. */
    MinerAddress find() throws MinerException;

    static MinerFinder of(Map<String, String> environment) {
        Optional<String> variable = firstSet(environment, List.of("MINER_API_INFO", "STORAGE_API_INFO"));
        if (variable.isPresent()) {
            MinerAddress address = MinerAddress.parse(environment.getOrDefault(variable.get(), ""), variable.get());
            return () -> address;
        }
        String name = firstSet(environment, List.of("LOTUS_MINER_PATH", "LOTUS_STORAGE_PATH"))
                .map(environment::get)
                .orElse("~/.lotusminer");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        Path folder = Path.of((name + "/").startsWith("~/") ? home + name.substring(1) : name);
        if (!Files.isDirectory(folder)) {
            throw new LotusException("cannot find the miner: MINER_API_INFO is not set, and there is no folder "
                    + folder + "; " + MinerAddress.REMEDY);
        }
        return () -> read(folder);
    }

    private static Optional<String> firstSet(Map<String, String> environment, List<String> names) {
        return names.stream()
                .filter(name -> !environment.getOrDefault(name, "").isBlank())
                .findFirst();
    }

    private static MinerAddress read(Path folder) throws MinerException {
        try {
            String address = Files.readString(folder.resolve("api")).strip();
            return MinerAddress.of(Files.readString(folder.resolve("token")).strip(), address, folder.toString());
        } catch (IOException e) {
            throw new MinerException(MinerException.Reason.AWAY, "cannot find the miner: " + IoText.describe(e));
        } catch (LotusException e) {
            throw new MinerException(MinerException.Reason.AWAY, "cannot find the miner: " + e.getMessage());
        }
    }
}
