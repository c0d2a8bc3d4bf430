"""What the tests share, and lend to the benchmarks: footage, synthetic inputs, a node harness."""
