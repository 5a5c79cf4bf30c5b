<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.offsieve</groupId>
    <artifactId>offsieve-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>offsieve-core</artifactId>
  <description>The API types, the file format and every filter algorithm.</description>

  <dependencies>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
      <version>0.31.0</version>
    </dependency>
  </dependencies>
</project>
