<script setup lang="ts">
// The defaults that Margin chose for this table. Each has one line, with a link that applies the alternative.
import { computed, ref } from 'vue'
import type { Remedy } from '#core/errors'
import type { FitSettings } from '#core/settings/settings'
import { isImportant } from '#presentation/defaults'
import { useFit } from '../../model-state/use-fit'

const fit = useFit()
const expanded = ref(false)

// The positive class is shown under the target, beside its own link.
const defaults = computed(() => fit.defaults.filter(({ code }) => code !== 'positive'))
/**
 * The number of defaults shown while the list is collapsed: all the important ones, which come first, and at least
 * one.
 */
const collapsedCount = computed(() => Math.max(1, defaults.value.filter(isImportant).length))
const listed = computed(() =>
  expanded.value ? defaults.value : defaults.value.slice(0, collapsedCount.value)
)

function applyAlternative({ change }: Remedy<Partial<FitSettings>>): void {
  if (fit.model) void fit.apply(change)
  else fit.change(change)
}
</script>

<template>
  <section
    v-if="defaults.length > 0"
    class="defaults small flex-none row top"
    aria-label="What Margin decided"
  >
    <ul class="grow breaks">
      <li v-for="{ message, remedies } in listed" :key="message">
        {{ message }}
        <button v-for="remedy in remedies" :key="remedy.label" class="link" @click="applyAlternative(remedy)">
          {{ remedy.label }}
        </button>
      </li>
    </ul>
    <button
      v-if="defaults.length > collapsedCount"
      class="link flex-none"
      :aria-expanded="expanded"
      @click="expanded = !expanded"
    >
      {{ expanded ? 'Show fewer' : `${defaults.length - collapsedCount} more` }}
    </button>
  </section>
</template>

<style scoped>
.defaults {
  gap: 14px;
  padding: 6px 10px;
  border-radius: 4px;
  background: var(--accent-soft);
}
ul {
  margin: 0;
  padding: 0;
  list-style: none;
  user-select: text;
}
li + li {
  margin-top: 3px;
}
</style>
