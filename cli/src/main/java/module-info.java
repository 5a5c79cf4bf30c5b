import org.jspecify.annotations.NullMarked;

/** The command line. */
@NullMarked
module io.offsieve.cli {
    requires io.offsieve.concurrent;
    requires de.siegmar.fastcsv;
    requires info.picocli;
    requires me.tongfei.progressbar;
    requires org.apache.commons.io;

    opens io.offsieve.cli to
            info.picocli;
}
