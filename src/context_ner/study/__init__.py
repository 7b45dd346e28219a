"""What a study is: its settings, and the jobs that follow from them."""
