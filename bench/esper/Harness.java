package harness;

import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPEventService;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import com.espertech.esper.runtime.client.EPStatement;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/**
 * Runs one event workload on Esper 9.0, and prints a line of JSON for the Go side to check.
 *
 * <p>The arguments are a workload's name with the milliseconds to warm up and to measure, or "heap" with a number of
 * orders, or "start". All but the last read their input from stdin.
 */
public final class Harness {
    private static final int PERIOD = 1 << 20;
    private static final int CHUNK = 50_000;
    private static final int TICKS_PER_MILLI = 10;
    private static final int HELD_PER_MILLI = 100;

    private static final String SYMBOLS = "create context C initiated by Init as i; "
        + "context C select price from Tick(symbol=context.i.symbol)";
    private static final String BANDS = "create context C initiated by Init as i; "
        + "context C select price from Tick(symbol=context.i.symbol, price in [context.i.low:context.i.high))";
    private static final String ORDERS = "select o, f from pattern [every o=Ord -> (f=Fill(id=o.id) or timer:interval(30 sec))]";
    private static final String MEANS = "select symbol, avg(price) from Tick#groupwin(symbol)#length(100) group by symbol";
    private static final String VOLUMES = "select symbol, sum(volume) from Tick#time(10 sec) group by symbol";

    // Esper finds properties by their getters, so the components are named as getters.
    public record Tick(String getSymbol, double getPrice, long getVolume) {}

    public record Init(String getSymbol, double getLow, double getHigh) {}

    public record Ord(long getId, double getPrice) {}

    public record Fill(long getId) {}

    /** The subscriber, with a method for each shape of output. */
    public static final class Tally {
        long count;
        long timeouts;
        double sum;

        public void price(double price) {
            count++;
            sum += price;
        }

        public void order(Ord order, Fill fill) {
            if (fill == null) {
                timeouts++;
            } else {
                price(order.getPrice());
            }
        }

        public void mean(String symbol, double mean) {
            price(mean);
        }

        public void volume(String symbol, Long volume) {
            price(volume == null ? 0 : volume);
        }
    }

    /** The values that events are filled in from, as bench/workload generates them. */
    private static final class Input {
        final String[] symbols;
        final double[] price = new double[PERIOD];
        final int[] symbol = new int[PERIOD];
        final int[] volume = new int[PERIOD];
        final int[] fillStart = new int[PERIOD + 1];
        final int[] fillAges;

        Input() throws IOException {
            ByteBuffer data = ByteBuffer.wrap(System.in.readAllBytes());
            symbols = new String[data.getInt()];
            fillAges = new int[data.getInt()];
            for (int i = 0; i < symbols.length; i++) {
                symbols[i] = "SYM" + i;
            }
            for (int i = 0; i < PERIOD; i++) {
                price[i] = data.getDouble();
                symbol[i] = data.getInt();
                volume[i] = data.getInt();
            }
            data.asIntBuffer().get(fillStart).get(fillAges);
        }

        Tick tick(int step) {
            int i = step & (PERIOD - 1);
            return new Tick(symbols[symbol[i]], price[i], volume[i]);
        }

        Ord order(int step) {
            return new Ord(step, price[step & (PERIOD - 1)]);
        }
    }

    /** Takes one step of a workload, and returns how many events it sent. */
    private interface Step {
        int take(int step);
    }

    private final Configuration config = new Configuration();
    private final Tally tally = new Tally();
    private final EPRuntime runtime;
    private final EPEventService events;
    private int steps;

    private Harness() {
        for (Class<?> type : new Class<?>[] {Tick.class, Init.class, Ord.class, Fill.class}) {
            config.getCommon().addEventType(type);
        }
        config.getCompiler().getByteCode().setAllowSubscriber(true);
        config.getRuntime().getExecution().setDisableLocking(true);
        var threading = config.getRuntime().getThreading();
        threading.setInternalTimerEnabled(false);
        threading.setListenerDispatchPreserveOrder(false);
        threading.setInsertIntoDispatchPreserveOrder(false);
        threading.setNamedWindowConsumerDispatchPreserveOrder(false);
        runtime = EPRuntimeProvider.getDefaultRuntime(config);
        events = runtime.getEventService();
        events.advanceTime(0);
    }

    public static void main(String[] args) throws Exception {
        Harness harness = new Harness();
        double value = switch (args[0]) {
            case "start" -> harness.firstResult();
            case "heap" -> harness.heapPerOrder(new Input(), Integer.parseInt(args[1]));
            default -> harness.throughput(harness.load(args[0], new Input()), Long.parseLong(args[1]), Long.parseLong(args[2]));
        };
        Tally t = harness.tally;
        System.out.println(new StringBuilder("{\"Count\":").append(t.count).append(",\"Timeouts\":").append(t.timeouts)
            .append(",\"Sum\":").append(t.sum).append(",\"Steps\":").append(harness.steps)
            .append(",\"Value\":").append(value).append('}'));
    }

    /** Deploys statements, and subscribes a method of the tally to the last. */
    private void deploy(String epl, String method) throws Exception {
        EPCompiled compiled = EPCompilerProvider.getCompiler().compile(epl, new CompilerArguments(config));
        EPStatement[] statements = runtime.getDeploymentService().deploy(compiled).getStatements();
        statements[statements.length - 1].setSubscriber(tally, method);
    }

    private Step load(String workload, Input in) throws Exception {
        EventSender inits = events.getEventSender("Init");
        EventSender ticks = events.getEventSender("Tick");
        switch (workload) {
            case "W1", "W1L" -> {
                deploy(SYMBOLS, "price");
                for (String symbol : in.symbols) {
                    inits.sendEvent(new Init(symbol, 0, 0));
                }
            }
            case "W2" -> {
                deploy(BANDS, "price");
                for (String symbol : in.symbols) {
                    for (int low = 0; low < 100; low += 10) {
                        inits.sendEvent(new Init(symbol, low, low + 10));
                    }
                }
            }
            case "W3" -> {
                deploy(ORDERS, "order");
                return orderSteps(in);
            }
            case "W4" -> deploy(MEANS, "mean");
            case "W5" -> {
                deploy(VOLUMES, "volume");
                return step -> {
                    if (step % TICKS_PER_MILLI == 0) {
                        events.advanceTime(step / TICKS_PER_MILLI);
                    }
                    ticks.sendEvent(in.tick(step));
                    return 1;
                };
            }
            case "W6" -> deploy(stages(), "price");
            default -> throw new IllegalArgumentException("no workload is named " + workload);
        }
        return step -> {
            ticks.sendEvent(in.tick(step));
            return 1;
        };
    }

    private static String stages() {
        StringBuilder epl = new StringBuilder();
        String from = "Tick";
        for (int i = 1; i <= 8; i++) {
            epl.append("@EventRepresentation(objectarray) insert into Stage" + i + " select symbol, price+1 as price, volume from " + from + "; ");
            from = "Stage" + i;
        }
        return epl + "select price from " + from;
    }

    private Step orderSteps(Input in) {
        EventSender orders = events.getEventSender("Ord");
        EventSender fills = events.getEventSender("Fill");
        return step -> {
            events.advanceTime(step);
            orders.sendEvent(in.order(step));
            int sent = 1;
            int row = step & (PERIOD - 1);
            for (int i = in.fillStart[row]; i < in.fillStart[row + 1]; i++) {
                if (step >= in.fillAges[i]) {
                    fills.sendEvent(new Fill(step - in.fillAges[i]));
                    sent++;
                }
            }
            return sent;
        };
    }

    /** Returns millions of events a second. */
    private double throughput(Step step, long warmUpMillis, long timedMillis) {
        feedFor(step, warmUpMillis);
        double rate = feedFor(step, timedMillis);
        runOutTimers();
        return rate;
    }

    private double feedFor(Step step, long millis) {
        long start = System.nanoTime();
        long sent = 0;
        long elapsed = 0;
        while (elapsed < millis * 1_000_000) {
            sent += feedChunk(step, steps);
            steps += CHUNK;
            elapsed = System.nanoTime() - start;
        }
        return 1000.0 * sent / elapsed;
    }

    private static int feedChunk(Step step, int from) {
        int sent = 0;
        for (int i = from; i < from + CHUNK; i++) {
            sent += step.take(i);
        }
        return sent;
    }

    private void runOutTimers() {
        events.advanceTimeSpan(events.getCurrentTime() + 60_000);
    }

    private double heapPerOrder(Input in, int count) throws Exception {
        deploy(ORDERS, "order");
        EventSender orders = events.getEventSender("Ord");
        long before = liveHeap();
        for (int i = 0; i < count; i++) {
            events.advanceTime(i / HELD_PER_MILLI);
            orders.sendEvent(in.order(i));
        }
        long held = liveHeap() - before;
        Reference.reachabilityFence(in);
        runOutTimers();
        return (double) held / count;
    }

    /** Reads the heap as the collection left it: free memory also moves by whole allocation buffers. */
    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum();
    }

    /** The caller does the timing, so there is no value. */
    private double firstResult() throws Exception {
        deploy(SYMBOLS, "price");
        events.getEventSender("Init").sendEvent(new Init("A", 0, 0));
        events.getEventSender("Tick").sendEvent(new Tick("A", 1.5, 1));
        return 0;
    }
}
