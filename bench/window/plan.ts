interface WindowCase {
  name: string
  path: string
}

/** What the window suite asks of window.spec.ts. */
export interface WindowPlan {
  redraws: WindowCase[]
  tours: WindowCase[]
  /** Each measurement is appended to this file, as one line of JSON. */
  results: string
}

export interface Measurement {
  /** A redraw lists the times from a change to its frame. Tasks list the renderer's tasks of 50 ms and more. */
  kind: 'redraw' | 'tasks'
  name: string
  milliseconds: number[]
}
