import { ref, shallowRef } from 'vue'
import { defineDatasetStore } from './dataset'

/** Other parts of the window use this to tell the Compare tab what to show. */
export const useComparing = defineDatasetStore('comparing', () => ({
  /** The ids of the models to tick once they are listed. */
  wanted: shallowRef<number[] | null>(null),
  /** The id of an imported model, or of another dataset's, to compare with a single ticked model. */
  elsewhere: ref<number | null>(null)
}))
