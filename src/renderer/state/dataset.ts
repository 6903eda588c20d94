import { inject, type InjectionKey, provide, type Ref } from 'vue'
import type { DatasetSummary } from '#contract/library'

const key: InjectionKey<Readonly<Ref<DatasetSummary>>> = Symbol('dataset')

export function provideDataset(dataset: Readonly<Ref<DatasetSummary>>): void {
  provide(key, dataset)
}

/** The dataset that this component's tab belongs to. Its id never changes; its version and name may. */
export function useDataset(): Readonly<Ref<DatasetSummary>> {
  const dataset = inject(key)
  if (!dataset) throw new Error('This component belongs inside a dataset’s workspace.')
  return dataset
}
