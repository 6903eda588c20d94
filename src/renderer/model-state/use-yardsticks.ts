import { ref } from 'vue'
import { defineDatasetStore } from '../state/dataset'
import { remember } from '../state/remembered'

/** Once the yardsticks have been asked for, every model of the dataset gets them. */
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
