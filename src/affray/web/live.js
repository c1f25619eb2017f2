import { h } from "vue";

export default {
  props: { shown: String },
  emits: ["press"],
  render() {
    const [tree, turn] = JSON.parse(this.shown);
    const build = (node) => {
      if (typeof node === "string") return node;
      const [tag, { does, autofocus, ...attributes }, children] = node;
      const press = (...typed) => this.$emit("press", [attributes.key, turn, ...typed]);
      if (does && tag === "form") {
        attributes.onSubmit = (event) => {
          event.preventDefault();
          const input = event.target.querySelector("input");
          press(event.submitter?.dataset.sends ?? input.value);
          input.select();
        };
      } else if (does) {
        // The second half of a double click would land on the next fighter's button.
        attributes.onClick = (event) => event.detail > 1 || press();
      }
      if (autofocus) {
        attributes.key = turn;
        attributes.onVnodeMounted = ({ el }) => document.querySelector(".q-dialog") || el.focus();
      }
      return h(tag, attributes, children.map(build));
    };
    return build(tree);
  },
  updated() {
    const acting = this.$el.querySelector(":scope > [aria-current]");
    const list = acting?.closest(".order");
    if (acting !== this.followed && list) {
      // In a frame, when the page is laid out anyway; and only where the list scrolls, not the page.
      requestAnimationFrame(() => list.scrollHeight > list.clientHeight && acting.scrollIntoView({ block: "nearest" }));
    }
    this.followed = acting;
  },
};
