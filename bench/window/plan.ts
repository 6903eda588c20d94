interface WindowCase {
  name: string
  path: string
}

/** What the window suite asks of window.spec.ts. */
export interface WindowPlan {
  redraws: WindowCase[]
  tours: WindowCase[]
  /** The file that takes one Measurement a line. */
  results: string
}

export interface Measurement {
  /** Times from a change to its frame, or the renderer's tasks of 50 ms and more. */
  kind: 'redraw' | 'tasks'
  name: string
  milliseconds: number[]
}
