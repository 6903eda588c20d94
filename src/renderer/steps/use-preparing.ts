import { ref, shallowRef } from 'vue'
import { defineDatasetStore } from '../state/dataset'
import type { DialogKind } from './new-step'

export interface OpenStep {
  kind: DialogKind
  /** The place of the step that is being edited, or null for a new step. */
  index: number | null
  column?: string
}

/** Says which dialog for preparing a dataset is open. The Data tab and the Fit tab open the same dialogs. */
export const usePreparing = defineDatasetStore('preparing', () => ({
  step: shallowRef<OpenStep | null>(null),
  isTransforming: ref(false)
}))
