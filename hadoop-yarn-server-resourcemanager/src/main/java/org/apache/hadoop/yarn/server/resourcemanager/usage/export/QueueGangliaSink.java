/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */

package org.apache.hadoop.yarn.server.resourcemanager.usage.export;

import java.io.Closeable;
import java.io.IOException;

import org.apache.commons.configuration2.SubsetConfiguration;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.sink.ganglia.GangliaSink31;

/**
 * A Ganglia sink that is right with only {@code class} and {@code servers} set: one series for each
 * queue, with units, and no packet lost or counter wrapped. The metrics system's thread only
 * updates a table; a thread of our own sends from it, so that pacing never holds a lock of
 * Hadoop's.
 */
public final class QueueGangliaSink extends GangliaSink31 implements Closeable {
  private static final int METADATA_MESSAGE = 128;
  private static final int STRING_VALUE_MESSAGE = 133;
  private static final int NOT_SPOOFED = 0;
  private static final int SLOPE_BOTH = 3;

  private GangliaSettings settings;
  private GangliaTable table;
  private GangliaSender sender;

  @Override
  public void init(SubsetConfiguration conf) {
    settings = new GangliaSettings(conf);
    // Hadoop 3.3 reads only the first of a comma-separated list, but all of a spaced one.
    String[] servers = conf.getStringArray(SERVERS_PROPERTY);
    if (servers.length > 1) {
      conf.setProperty(SERVERS_PROPERTY, String.join(" ", servers));
    }
    super.init(conf);
    table = new GangliaTable(settings);
    sender = new GangliaSender(table, settings, this::sendMetadata, this::sendValue);
    sender.start();
  }

  @Override
  public void putMetrics(MetricsRecord record) {
    table.put(record);
  }

  @Override
  public void flush() {
    table.endRound();
    sender.wake();
  }

  @Override
  public void close() {
    sender.stop();
  }

  /**
   * Even counters go with the slope "both", which makes a GAUGE in the RRD. With "positive",
   * RRDtool takes the drop at a restart for a wrap-around, and stores rates in place of the JMX
   * value.
   */
  private void sendMetadata(GangliaSeries series) throws IOException {
    beginMessage(METADATA_MESSAGE, series);
    xdr_string("double");
    xdr_string(series.name());
    xdr_string(series.units());
    xdr_int(SLOPE_BOTH);
    xdr_int((int) settings.refresh().getSeconds());
    xdr_int((int) settings.expiry().getSeconds());
    xdr_int(1);
    xdr_string("GROUP");
    xdr_string(series.group());
    emitToGangliaHosts();
  }

  private void sendValue(GangliaSeries series) throws IOException {
    beginMessage(STRING_VALUE_MESSAGE, series);
    xdr_string("%s");
    xdr_string(series.value());
    emitToGangliaHosts();
  }

  private void beginMessage(int type, GangliaSeries series) {
    xdr_int(type);
    xdr_string(getHostName());
    xdr_string(series.name());
    xdr_int(NOT_SPOOFED);
  }
}
