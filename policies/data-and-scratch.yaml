# yaml-language-server: $schema=policy.schema.json
#
# For an exercise that reads its input from data/ and writes its results to scratch/.
version: 1
files:
  read: [data]
  write: [scratch]
  deny: [data/answers.txt] # for the tests alone
environment: deny
timeout: 10s
