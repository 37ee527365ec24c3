package cuzk4j.bench;

import com.sun.management.ThreadMXBean;
import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Run;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
        name = "circuit",
        description = "Set the compiled circuit against plain synthesis for one partition: time, memory and equality.")
final class CircuitBench extends HostMeasurement {
    @Override
    protected Run measure(Workload workload, Arena arena) {
        List<Figure> figures = new ArrayList<>();
        long heap = liveHeapBytes();
        figures.add(Figure.seconds("compiling", seconds(workload.id()::circuit)));
        figures.add(Figure.bytes("heap kept by compiling", Math.max(0, liveHeapBytes() - heap)));
        Circuit circuit = workload.id().circuit();
        figures.add(Figure.count("constraints", circuit.constraints()));
        figures.add(Figure.count("templates", circuit.templates().size()));
        figures.add(Figure.count("instances", circuit.instances().size()));

        Statement statement = workload.decode(0);
        statement.check(Workers.common());
        Witness compiled = blankWitness(circuit, arena);
        Witness plain = blankWitness(circuit, arena);
        statement.fillWitness(0, compiled, Workers.common());
        figures.addAll(cost("compiled, one thread", () -> statement.fillWitness(0, compiled, Workers.SERIAL)));
        figures.addAll(cost("plain, one thread", () -> statement.fillWitnessPlainly(0, plain)));
        if (compiled.fields().mismatch(plain.fields()) >= 0 || compiled.bits().mismatch(plain.bits()) >= 0) {
            throw new CommandFailure("the compiled circuit's witness differs from the plain one");
        }
        figures.add(Figure.bytes("one witness", Witness.bytes(circuit)));
        figures.addAll(memory.peaks());
        return Run.of(workload.id() + ", compiled against plain", figures, Map.of("the two witnesses", "equal"));
    }

    private static List<Figure> cost(String name, Runnable work) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long allocated = threads.getCurrentThreadAllocatedBytes();
        return List.of(
                Figure.seconds(name + ", time", seconds(work)),
                Figure.bytes(name + ", heap allocated", threads.getCurrentThreadAllocatedBytes() - allocated));
    }
}
