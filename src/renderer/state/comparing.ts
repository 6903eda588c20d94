import { ref, shallowRef } from 'vue'
import { defineDatasetStore } from './dataset'

/** What the Compare tab is to show, where another part of the window may ask for it. */
export const useComparing = defineDatasetStore('comparing', () => ({
  /** The models to tick once they are listed. */
  wanted: shallowRef<number[] | null>(null),
  /** The imported model, or another dataset's, to set against a single ticked one. */
  elsewhere: ref<number | null>(null)
}))
