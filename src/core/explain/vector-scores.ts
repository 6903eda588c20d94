import type { Model } from '../pipeline/model'
import { scoreInBatches } from '../svm/simd/scoring'
import type { Work } from '../work'

/** The arrays have an entry for each support vector in each machine that it belongs to, ordered by vector. */
export interface VectorScores {
  vectors: Int32Array
  machines: Int32Array
  /** The vector's index among that machine's vectors. */
  places: Int32Array
  scores: Float64Array
}

/** Scores each support vector by each machine that it belongs to. */
export async function scoreVectors(model: Model, work: Work): Promise<VectorScores> {
  const { machines, vectors } = model.svm
  // The entries of vector v run from starts[v] up to starts[v + 1].
  const starts = new Int32Array(vectors.rows + 1)
  for (const machine of machines) {
    for (const vector of machine.vectors) starts[vector + 1]++
  }
  for (let vector = 0; vector < vectors.rows; vector++) starts[vector + 1] += starts[vector]

  const count = starts[vectors.rows]
  const vectorScores = {
    vectors: new Int32Array(count),
    machines: new Int32Array(count),
    places: new Int32Array(count),
    scores: new Float64Array(count)
  }
  const nextEntry = starts.slice()
  machines.forEach((machine, index) =>
    machine.vectors.forEach((vector, place) => {
      const at = nextEntry[vector]++
      vectorScores.vectors[at] = vector
      vectorScores.machines[at] = index
      vectorScores.places[at] = place
    })
  )
  await scoreInBatches(model.svm, vectors, work, (scores, first) => {
    const end = first + scores.length / machines.length
    for (let at = starts[first]; at < starts[end]; at++) {
      const rowInBatch = vectorScores.vectors[at] - first
      vectorScores.scores[at] = scores[rowInBatch * machines.length + vectorScores.machines[at]]
    }
  })
  return vectorScores
}
