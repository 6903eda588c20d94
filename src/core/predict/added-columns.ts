import type { DecisionRule } from '../model/model'

/** The names of the columns that scoring adds. */
export interface AddedColumns {
  prediction: string
  /** Only two classes have one score. */
  score: string | null
  /** One for each class, when the model gives them. */
  probabilities: string[]
  note: string
}

/** Gives out names that differ from `taken` and from each other, also where case is ignored: score, score_2… */
export function nameGiver(taken: string[]): (wanted: string) => string {
  const used = new Set(taken.map((name) => name.trim().toLowerCase()))
  return (wanted) => {
    let name = wanted
    for (let copy = 2; used.has(name.toLowerCase()); copy++) name = `${wanted}_${copy}`
    used.add(name.toLowerCase())
    return name
  }
}

export function addedColumns({ outcome, calibration }: DecisionRule, taken: string[]): AddedColumns {
  const free = nameGiver(taken)
  const classes = outcome.task === 'classify' ? outcome.classes : []
  return {
    prediction: free('prediction'),
    score: classes.length === 2 ? free('score') : null,
    probabilities: calibration ? classes.map((name) => free(`probability_${name}`)) : [],
    note: free('note')
  }
}

export function addedNames({ prediction, score, probabilities, note }: AddedColumns): string[] {
  return [prediction, ...(score === null ? [] : [score]), ...probabilities, note]
}
