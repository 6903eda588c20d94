import { ref } from 'vue'
import { defineDatasetStore } from '../state/dataset'
import { remember } from '../state/remembered'

/**
 * Remembers whether the user has asked for yardsticks, which are simple reference models to compare the SVM with. If
 * so, they are computed for every model of the dataset.
 */
export const useYardsticks = defineDatasetStore('yardsticks', (dataset) => {
  const wanted = ref(false)
  void remember(
    `yardsticks-${dataset.value.id}`,
    () => ({ wanted: wanted.value }),
    (stored) => {
      if (stored.wanted) wanted.value = true
    }
  )
  return { wanted }
})
