// Tells each `NameText` which names it is shown among, so that it shortens the part that they share.
import { computed, inject, type InjectionKey, provide } from 'vue'
import { type NameParts, splitNames } from '#core/short-names'

/** Returns a name's parts among its neighbours, or undefined for a name that is not known. */
type NameSplitter = (name: string) => NameParts | undefined

const key: InjectionKey<NameSplitter> = Symbol('names')

export function useNameSplitter(): NameSplitter {
  return inject(key, () => undefined)
}

/** Declares names that the components inside this one show together. Names from further out stay known. */
export function provideNames(names: () => string[]): void {
  const splitOutside = useNameSplitter()
  const parts = computed(() => splitNames(names()))
  provide(key, (name) => parts.value.get(name) ?? splitOutside(name))
}
