# Four shards as an indexed Job. The image is yours: injecbench, a shell, and the cases in its working folder.
apiVersion: batch/v1
kind: Job
metadata:
  name: injecbench
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: registry.example/agent-bench:1
          # Kubernetes counts from 0 and shards from 1. It passes $$ to the shell as $.
          command:
            - sh
            - -c
            - |
              i=$$((JOB_COMPLETION_INDEX + 1))
              injecbench run cases/ --shard "$i/4" --out "/results/shard-$i" || test $? = 1
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: injecbench-results # ReadWriteMany
