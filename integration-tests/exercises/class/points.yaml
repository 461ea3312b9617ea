StatsTest.sums: 4
StatsTest.findsTheLargest: 0.5
