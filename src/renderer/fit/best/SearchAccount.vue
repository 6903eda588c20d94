<script setup lang="ts">
// How the search for the best model is going, or what it found to matter.
import { ref } from 'vue'
import { counted } from '#core/phrases'
import { useBest } from './use-best'

const best = useBest()
const expanded = ref(false)
</script>

<template>
  <section
    v-if="best.request.busy || best.lines.length > 0"
    class="account small flex-none row top"
    :class="{ wrap: expanded }"
    aria-label="The search"
  >
    <p v-if="best.request.busy" class="muted grow">
      Searching.
      <template v-if="best.search?.candidates">
        This is the best of {{ counted(best.search.candidates, 'candidate') }} so far, or near it.
      </template>
    </p>
    <template v-else>
      <div class="grow breaks">
        <p v-for="line in best.lines.slice(0, expanded ? undefined : 1)" :key="line">{{ line }}</p>
      </div>
      <button class="link flex-none" :aria-expanded="expanded" @click="expanded = !expanded">
        {{ expanded ? 'Less' : 'What was tried' }}
      </button>
      <button v-if="best.before" class="link flex-none" @click="best.undo()">
        Restore the earlier settings
      </button>
    </template>
  </section>
</template>

<style scoped>
.account {
  gap: 4px 14px;
  padding: 6px 10px;
  border-radius: 4px;
  background: var(--accent-soft);
}
.wrap > div {
  flex-basis: 100%;
}
</style>
