# The second of the two runs behind the shipped `fast`: on the full view.
base: ../fast.yaml
start_from: {style: runs/fast_1/model, depth: runs/fast_1/model}
method: {settle: 0.7}
steps: 3000
batch_size: 8
learning_rate: 1.0e-3
