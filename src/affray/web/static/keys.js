// A button's data-keys is one key, or a digit for the action and then a letter for its target.
let action = "1";

document.addEventListener("keydown", (event) => {
  const control = event.ctrlKey || event.metaKey;
  const typing = event.target.matches("input, textarea") && (event.target.value || !control);
  if (event.repeat || event.altKey || typing || document.querySelector(".q-dialog")) return;
  const pressed = (control ? "ctrl+" : "") + event.key?.toLowerCase();
  const key = pressed === "ctrl+z" && event.shiftKey ? "ctrl+y" : pressed;
  const find = (keys) => document.querySelector(`button[data-keys="${CSS.escape(keys)}"]`);
  const button = find(key) ?? find(action + key);
  action = !button && /^\d$/.test(key) ? key : "1";
  if (button) {
    event.preventDefault();
    button.click();
  } else {
    find(key + "a")?.focus();
  }
});

// A phone that wakes would otherwise wait out its back-off before it came back to the table.
document.addEventListener("visibilitychange", () => document.hidden || window.socket?.connected || window.socket?.disconnect().connect());
