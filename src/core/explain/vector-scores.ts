import type { Model } from '../pipeline/model'
import { scoreInBatches } from '../svm/simd/decide'
import type { Work } from '../work'

/** Every place of a support vector in a machine, in the order of the vectors. With one machine, each has one. */
export interface VectorScores {
  vectors: Int32Array
  machines: Int32Array
  /** Its place among that machine's vectors. */
  places: Int32Array
  scores: Float64Array
}

export async function scoreVectors(model: Model, work: Work): Promise<VectorScores> {
  const { machines, vectors } = model.svm
  const starts = new Int32Array(vectors.rows + 1)
  for (const machine of machines) for (const vector of machine.vectors) starts[vector + 1]++
  for (let vector = 0; vector < vectors.rows; vector++) starts[vector + 1] += starts[vector]

  const count = starts[vectors.rows]
  const vectorScores = {
    vectors: new Int32Array(count),
    machines: new Int32Array(count),
    places: new Int32Array(count),
    scores: new Float64Array(count)
  }
  const next = starts.slice()
  machines.forEach((machine, index) =>
    machine.vectors.forEach((vector, place) => {
      const at = next[vector]++
      vectorScores.vectors[at] = vector
      vectorScores.machines[at] = index
      vectorScores.places[at] = place
    })
  )
  await scoreInBatches(model.svm, vectors, work, (scores, first) => {
    for (let at = starts[first]; at < starts[first + scores.length / machines.length]; at++) {
      vectorScores.scores[at] =
        scores[(vectorScores.vectors[at] - first) * machines.length + vectorScores.machines[at]]
    }
  })
  return vectorScores
}
