"""Changes since the previous release that an update cannot make, or makes with side effects."""
